"""The nouns that the commands and the daemons share: states, errors, and what a job asks for."""
