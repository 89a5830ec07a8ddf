package cli

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCommand) Help() string {
	return `Add the line for your shell to its start-up file:

    eval "$(ramtrail completion bash)"
    eval "$(ramtrail completion zsh)"
    ramtrail completion fish | source`
}

// Each script has the shell ask the binary itself, so it never goes out of date.
func (c completionCommand) Run(env Env) error {
	sayf(env.Stdout, "%s", map[string]string{
		"bash": "complete -C ramtrail ramtrail",
		"zsh":  "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\nautoload -U +X bashcompinit && bashcompinit\ncomplete -C ramtrail ramtrail",
		"fish": "complete -f -c ramtrail -a '(env COMP_LINE=(commandline -cp) ramtrail)'",
	}[c.Shell])
	return nil
}
