Register-ArgumentCompleter -Native -CommandName cavebrowse -ScriptBlock {
    param($current, $line, $cursor)
    $typed = @($line.CommandElements |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    cavebrowse completions powershell '--' @typed 2>$null | ForEach-Object {
        $word, $about = $_ -split "`t"
        if ($word.StartsWith($current) -and ($current.StartsWith('-') -or $word[0] -ne '-')) {
            [System.Management.Automation.CompletionResult]::new(
                $word, $word, 'ParameterValue', "$word $about")
        }
    }
}
