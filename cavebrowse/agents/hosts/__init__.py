"""Agent hosts: where their settings are, and changing those without harming the rest."""
