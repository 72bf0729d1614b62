# shellcheck shell=bash
# Bash completion for crosscall. Commands, options and choices are read from its --help.

_crosscall_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# Completes $2 as the value of an option whose line of help is $1. Offering nothing means files.
_crosscall_value() {
    local argument description

    read -r argument description <<<"${1#*=}"
    case $argument in
    DIR)
        compopt -o filenames 2>/dev/null
        _crosscall_offer -d -- "$2"
        ;;
    FILE) ;;
    *NAME=*COMMAND*) _crosscall_offer -c -- "$2" ;;
    [a-z]*) _crosscall_offer -W "${argument//|/ }" -- "$2" ;;
    *)
        compopt +o default 2>/dev/null
        if [[ $1 == *--target=* ]]; then
            # Its description starts with the list of names.
            _crosscall_offer -W "$(sed -E 's/(;| or a ).*//; s/\([^)]*\)|,| and | or / /g' \
                <<<"$description")" -- "$2"
        fi
        ;;
    esac
}

_crosscall() {
    local program=${1/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local help line

    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')
        compopt +o default 2>/dev/null
        _crosscall_offer -W "$help --help --version" -- "$word"
        return
    fi
    # Bash makes three words of --option=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    help=$(LC_ALL=C "$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep '^  -')
    while read -r line; do
        if [[ $line == "$before, --"*=* || ${line#-?, } == "$before="* ]]; then
            _crosscall_value "$line" "$word"
            return
        fi
    done <<<"$help"
    if [[ $word == -* ]]; then
        _crosscall_offer -W "$(sed -E 's/^  (-., )?(--[a-z0-9-]+).*/\2/' <<<"$help")" -- "$word"
    fi
}

complete -o default -F _crosscall crosscall
