# Bash completion for h2oviz. The words come from the program's own --help and list.

_h2oviz_names() {
    "$1" list 2>/dev/null | awk -v heading="^$2" '/^[^ ]/ { on = $0 ~ heading; next } on { print $1 }'
}

_h2oviz() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command='' words='' files=''
    local commands solutions='*.c *.cpp *.cc *.cxx *.py *.java'
    commands=$("$program" --help 2>/dev/null | awk '/^  h2oviz / { print $2 }')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    # Bash splits --option=value at the sign.
    if [[ $current == = ]]; then current=''; fi
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi

    local help
    help=$("$program" ${command:+"$command"} --help 2>/dev/null)
    case $previous in
    --strategy | --compare) words=$(_h2oviz_names "$program" Strategies) files=$solutions ;;
    --wakeup) words='random fifo lifo' ;;
    --require) words='quorum own-release order spin' ;;
    --goal) words='composition boundary progress once race crash leader quorum own-release order spin' ;;
    --language) words='c cpp python java' ;;
    --repeat) words=forever ;;
    --save | --output | -o) files='*' ;;
    *)
        if [[ $previous == --* ]] && grep -qE -- "^  (-., )?$previous [^ ]" <<<"$help"; then
            : # a value that cannot be guessed
        elif [[ $current == -* ]]; then
            words=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
        elif [[ $command == verify ]]; then
            files=$solutions
        elif [[ $command == check || $command == exercises ]]; then
            files='*'
        elif [[ $help == *SCENARIO* ]]; then
            words=$(_h2oviz_names "$program" '(Lessons|Challenges)') files='*.y*ml'
            if ((COMP_CWORD == 1)); then words+=" $commands"; fi
            if [[ ! $command ]]; then files+=" $solutions"; fi
        fi
        ;;
    esac

    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$current"
        if [[ $files ]]; then
            compgen -d -- "$current"
            set -f
            for pattern in $files; do compgen -f -X "!$pattern" -- "$current"; done
        fi
    )
}

complete -o filenames -F _h2oviz h2oviz
