#!/bin/sh
# picture.sh PROGRAM FILE.gif: record the program in a real xterm, on a virtual display.
set -eu
if [ $# = 2 ]; then
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    # Xvfb keeps its pixels in a file, so a frame costs one copy.
    xvfb-run -a -s "-screen 0 900x560x24 -nocursor -fbdir $folder" sh "$0" "$1" "$2" "$folder"
    exit
fi
program=$1 picture=$(realpath "$2")
cd "$3"
export LC_ALL=C.UTF-8 XDG_STATE_HOME="$PWD" COLORFGBG='15;0'
unset TMUX NO_COLOR

in_tmux() {
    tmux -u -f /dev/null -S socket "$@"
}
trap 'in_tmux kill-server' EXIT

# await COMMAND...: for at most a minute.
await() {
    deadline=$(($(date +%s) + 60))
    while [ "$(date +%s)" -lt $deadline ]; do
        if "$@"; then return; fi
        sleep 0.1
    done
    echo "picture.sh: gave up waiting for: $*" >&2
    in_tmux capture-pane -p >&2
    exit 1
}
shows() { in_tmux capture-pane -p | grep -q "$1"; }
attached() { [ -n "$(in_tmux list-clients)" ]; }
start() { in_tmux respawn-pane -k -c "$PWD" "$program" "$@"; }
press() { in_tmux send-keys "$@"; }

count=0 frames=
# frame HUNDREDTHS: what is on the display now, to be shown for that long.
frame() {
    count=$((count + 1))
    cp Xvfb_screen0 "$count.xwd"
    frames="$frames -delay $1 $count.xwd"
}
film() {
    for _ in $(seq "$1"); do
        sleep 0.09
        frame 10
    done
}
film_until() {
    frame 10
    shows "$1"
}
# hold TEXT HUNDREDTHS: one long frame, once the text shows and the atoms have stopped gliding.
hold() {
    await shows "$1"
    sleep 1
    frame "$2"
}
turn_until() {
    shows "$1" || { press PgDn && sleep 1 && false; }
}

in_tmux set -g default-terminal tmux-256color \; set -g status off \; new-session -d -x 80 -y 24
xterm -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 11 -bg '#14161a' -fg '#e0e0e0' -b 10 -bw 0 \
    -geometry 80x24+0+0 -e tmux -u -S socket attach &
await attached

# Watch.
start --strategy own-permit --arrivals HHHO --speed 0.6 --paused
hold paused 50
press Space
await film_until 'at rest'
hold 'at rest' 120

# Predict.
start third-hydrogen
await shows preview
await turn_until 'Where will it wait'
hold 'Where will it wait' 350
press 1
hold 'hold both' 200

# Break.
start first-move --paused
hold scheduler 200
for thread in 1 1 2 2 3 3; do
    press $thread
    film 4
done
hold 'You broke it' 250

# Repair.
"$program" exercises lab >/dev/null
start lab/01-gates.c
await shows FAIL
press PgDn
hold '✗ malformed' 300
sed -i 's/0, 3/0, 2/' lab/01-gates.c
hold PASS 300

# One small palette for all frames, each of which then keeps only the pixels that change.
window=$(convert 1.xwd -bordercolor black -border 1 -format %@ info: | cut -d+ -f1)
# shellcheck disable=SC2086
convert $frames -crop "$window+0+0" +repage -layers RemoveDups film.miff
convert film.miff -sample 25% -append +dither -colors 32 -unique-colors palette.png
convert film.miff +dither -remap palette.png -layers Optimize -loop 0 "$picture"
