_cavebrowse() {
    local -a offers
    offers=(${(f)"$(cavebrowse completions zsh -- "${(@)words[1,CURRENT-1]}" 2>/dev/null)"})
    [[ $PREFIX == -* ]] || offers=(${offers:#-*})
    offers=(${${offers%$'\t'}/$'\t'/:})
    _describe cavebrowse offers || _files
}
compdef _cavebrowse cavebrowse
