# shellcheck shell=bash
# Installs the .NET SDK, and sets it to run offline. Source it after common.sh.
need_conda dotnet dotnet-sdk=8
export DOTNET_ROOT=$PWD/build-toolchains/dotnet/lib/dotnet DOTNET_CLI_HOME=$PWD/build-dotnet \
  DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
