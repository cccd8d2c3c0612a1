_cavebrowse() {
    local word rest current=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=()
    while IFS=$'\t' read -r word rest; do
        if [[ $word == "$current"* && ($word != -* || $current == -*) ]]; then
            COMPREPLY+=("$word")
        fi
    done < <(cavebrowse completions bash -- "${COMP_WORDS[@]:0:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _cavebrowse cavebrowse
