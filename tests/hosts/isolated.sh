#!/bin/sh
# isolated.sh DIR COMMAND...: runs a command where the hosts in DIR can reach nothing of yours.
# It has loopback alone, no variable of yours, and takes all its processes along when it ends.
set -eu
if [ "$1" != --inside ]; then
    exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
hosts=$(realpath "$2")
shift 2
PATH=$PATH:/usr/sbin:/sbin ip link set lo up

# Hosts read an administrator's settings, and may find the real home without HOME.
for name in claude claude-code codex gemini gemini-cli opencode qwen qwen-code kilo pi hermes \
    openclaw agents config local/share/opencode local/share/kilo; do
    for folder in "/etc/$name" "$HOME/.$name"; do
        if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
    done
done
if [ -f "$HOME/.claude.json" ]; then mount --bind /dev/null "$HOME/.claude.json"; fi
# Homes go here and not in /tmp, which Codex's sandbox lets every command write to.
mount -t tmpfs none /var/tmp
mkdir /var/tmp/home /var/tmp/tmp

# The shell stays as process 1, to reap what the hosts leave behind.
exec env -i HOME=/var/tmp/home TMPDIR=/var/tmp/tmp LANG=C.UTF-8 HOSTS_DIR="$hosts" \
    PATH="$hosts/bin:/usr/local/bin:/usr/bin:/bin" \
    CAVEMAN_BROWSE_CHROME="${CAVEMAN_BROWSE_CHROME:-}" sh -c '"$@"; exit $?' sh "$@"
