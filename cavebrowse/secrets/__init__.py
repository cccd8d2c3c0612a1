"""What signs a user in, kept where no agent reads it: secrets and named logins."""
