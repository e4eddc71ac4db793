"""What `audit` and `adopt` share: finding, scanning and relating a repository's source files."""
