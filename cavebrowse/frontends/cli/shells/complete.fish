function __cavebrowse_offers
    set -g __cavebrowse_offered (cavebrowse completions fish -- (commandline -opc) 2>/dev/null)
    if not string match -q -- '-*' (commandline -ct)
        set __cavebrowse_offered (string match -v -- '-*' $__cavebrowse_offered '-')
    end
    set -q __cavebrowse_offered[1]
end
complete -c cavebrowse -n __cavebrowse_offers -f -a '(printf "%s\n" $__cavebrowse_offered)'
