#!/bin/sh
# packages.sh check|install GROUP...: name, or install, the missing Debian packages.
set -eu
action=$1
shift
groups=" $* "
missing=
case $1 in build | test) goal= ;; *) goal=" $1" ;; esac

has_program() {
    command -v "$1" >/dev/null
}

has_c_library() {
    if has_program "${CC%% *}"; then
        echo '#include <pthread.h>' | $CC -E - >/dev/null 2>&1
    else
        is_installed libc6-dev
    fi
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# need PACKAGE PROBE...
need() {
    package=$1
    shift
    "$@" || missing="$missing $package"
}

# need_library PACKAGE MODULE
need_library() {
    if has_program "$PKG_CONFIG"; then
        need "$1" "$PKG_CONFIG" --exists "$2"
    else
        need "$1" is_installed "$1"
    fi
}

wants() {
    case $groups in *" $1 "*) true ;; *) false ;; esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

give_up() {
    printf '%s\n' "Missing packages:$missing" "$1" >&2
    exit 1
}

# Installing it again would not help, so this is not a missing package.
check_libcyaml() {
    "$PKG_CONFIG" --exists libcyaml 2>/dev/null || return 0
    "$PKG_CONFIG" --atleast-version=1.3.0 libcyaml && return
    echo "h2oviz needs libcyaml 1.3.0 or later, and this system has $("$PKG_CONFIG" --modversion libcyaml)." >&2
    echo 'Build a newer one from source, and add the folder of its libcyaml.pc to PKG_CONFIG_PATH.' >&2
    exit 1
}

if wants build; then
    check_libcyaml
    case $CC in clang*) compiler=${CC%% *} ;; *) compiler=gcc ;; esac
    need "$compiler" has_program "${CC%% *}"
    need libc6-dev has_c_library
    need pkg-config has_program "$PKG_CONFIG"
    need_library libncurses-dev ncursesw
    need_library libcyaml-dev libcyaml
    need_library libyaml-dev yaml-0.1
    need_library libjansson-dev jansson
    need_library libxxhash-dev libxxhash
    need_library libdw-dev libdw
fi
if wants test; then
    need_library libcmocka-dev cmocka
    need tmux has_program tmux
    need chromium has_program chromium
    need default-jdk-headless has_program javac
    need python3 has_program python3
    need g++ has_program c++
fi
if wants lint || wants format; then need clang-format has_program "$CLANG_FORMAT"; fi
if wants test && [ -n "${CI:-}" ]; then need clang has_program clang; fi
if wants lint; then
    need clang-tidy has_program "$CLANG_TIDY"
    need flake8 has_program flake8
    need mypy has_program mypy
    need default-jdk-headless has_program javac
    need checkstyle has_program checkstyle
fi
if wants bench; then
    need htop has_program htop
    need spin has_program spin
    need clang has_program clang
fi
if wants picture; then
    need tmux has_program tmux
    need xterm has_program xterm
    need xvfb has_program xvfb-run
    need xauth has_program xauth
    need imagemagick has_program convert
    need fonts-dejavu-core is_installed fonts-dejavu-core
fi
if wants fuzz; then
    need clang has_program clang
    need libclang-rt-dev is_installed libclang-rt-dev
fi
if wants arm64; then
    need gcc-aarch64-linux-gnu has_program aarch64-linux-gnu-gcc
    need g++-aarch64-linux-gnu has_program aarch64-linux-gnu-g++
    need clang has_program clang
    need qemu-user has_program qemu-aarch64
    for library in ncurses cyaml yaml jansson xxhash dw; do
        need "lib$library-dev:arm64" is_installed "lib$library-dev:arm64"
    done
fi

if [ -z "$missing" ]; then
    [ "$action" = check ] || echo 'Every package is already installed.'
    exit 0
fi
has_program apt-get ||
    give_up "These are Debian's names; assets/docs/building.md has Fedora's and Arch's."
[ "$action" = install ] || give_up "To install them, run: make deps$goal"
[ "$(id -u)" = 0 ] || has_program sudo ||
    give_up "There is no sudo here. As root, run: apt-get install$missing"

echo "Installing:$missing"
if wants arm64; then as_root dpkg --add-architecture arm64; fi
# One dead source fails the update, though the others may well have the packages.
as_root apt-get update -qq || true
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=120 $missing
