"""The command line. Every subcommand prints for people, or JSON alone with --json."""
