#!/usr/bin/env bash
# Runs a command on a throwaway Linux desktop: a virtual display, a session bus and an unlocked, empty keyring.
#
#   scripts/with-desktop.sh npx playwright test
set -euo pipefail

if [ "${1:-}" = --inside ]; then
  shift
  printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null
  exec xvfb-run -a -s '-screen 0 1920x1200x24' "$@"
fi

desktop=$(mktemp -d)
trap 'rm -rf "$desktop"' EXIT
mkdir -m 700 "$desktop/data" "$desktop/runtime"
export XDG_DATA_HOME="$desktop/data" XDG_RUNTIME_DIR="$desktop/runtime"
# Cloud SDKs must not look for an instance's metadata service.
export AWS_EC2_METADATA_DISABLED=true METADATA_SERVER_DETECTION=none
export NO_AT_BRIDGE=1
unset WAYLAND_DISPLAY GNOME_KEYRING_CONTROL

dbus-run-session -- bash "$0" --inside "$@"
