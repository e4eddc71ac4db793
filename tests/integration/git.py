from tests.support import run_command


def run_git(directory, *arguments, **options):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    return run_command("git", *author, *arguments, cwd=directory, **options)


def commit_all(directory, **options):
    run_git(directory, "add", "--all")
    return run_git(directory, "commit", "--message=change", **options)
