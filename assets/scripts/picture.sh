#!/bin/sh
# picture.sh PROGRAM FILE.png: photograph the program in a real xterm. Run it under xvfb-run.
set -eu
program=$1 picture=$2
folder=$(mktemp -d)
export LC_ALL=C.UTF-8
unset TMUX NO_COLOR

in_tmux() {
    tmux -u -f /dev/null -S "$folder/socket" "$@"
}
trap 'in_tmux kill-server; rm -rf "$folder"' EXIT

# await COMMAND...: for at most ten seconds.
await() {
    for _ in $(seq 100); do
        if "$@"; then return; fi
        sleep 0.1
    done
    echo "picture.sh: gave up waiting for: $*" >&2
    exit 1
}
shows() { in_tmux capture-pane -p | grep -q "$1"; }
attached() { [ -n "$(in_tmux list-clients)" ]; }

in_tmux set -g default-terminal tmux-256color \; set -g status off \; \
    new-session -d -x 80 -y 24 "$program" third-hydrogen --paused
xterm -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 13 -bg '#14161a' -fg '#e0e0e0' -b 10 \
    -geometry 80x24+0+0 -e tmux -u -S "$folder/socket" attach &
await attached
await shows 'step 0'
in_tmux send-keys -N 20 Right
await shows 'step 16'
sleep 1 # the atoms are still gliding
import -window root -trim +repage -strip "PNG8:$picture"
