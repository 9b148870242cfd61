using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Earshot.Unity.Tests")]
