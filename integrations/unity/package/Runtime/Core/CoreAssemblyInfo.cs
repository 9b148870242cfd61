using System.Runtime.CompilerServices;

// Nothing here is public, so that all of it can change between releases.
[assembly: InternalsVisibleTo("Earshot.Unity")]
[assembly: InternalsVisibleTo("Earshot.Unity.Tests")]
