# shellcheck shell=bash
# What every step starts with. A step can be run alone, and gets a scratch folder outside the
# checkout.
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

scratch=$(mktemp -d)
outcome=passed
left_out=
finish() {
  local status=$? cpu
  ((status == 0)) || outcome=FAILED
  times >"$scratch/times"
  cpu=$(tail -n 1 "$scratch/times" | awk -F '[ms ]+' '{ printf "%.0f", ($1 + $3) * 60 + $2 + $4 }')
  rm -rf "$scratch"
  printf '%-7s %-13s %4d s, %4d s of CPU%s\n' \
    "$outcome" "$(basename "$0")" "$SECONDS" "$cpu" "$left_out"
}
trap finish EXIT
trap 'exit 143' TERM INT

fail() {
  echo "$*" >&2
  exit 1
}

# skip_part WHAT notes a check that cannot run here. The summary then calls the step partial.
skip_part() {
  outcome=partial
  left_out+="; skipped $*"
}

# skip_step WHAT ends a step that cannot run here at all.
skip_step() {
  skip_part "$@"
  outcome=skipped
  exit 0
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$scratch/quiet.log" 2>&1 || {
    cat "$scratch/quiet.log"
    fail "failed: $*"
  }
}

# For the two steps that compile the same sources in the same way, each in a folder of its own.
share_objects() {
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD
}

# Leaves out a build's progress.
briefly() {
  "$@" 2>&1 | sed -uE '/^(\[[0-9]+\/[0-9]+\] |-- |ninja: no work|(cache|system_libs):INFO)/d'
}
