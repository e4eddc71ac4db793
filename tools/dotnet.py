"""Calls the C# compiler directly. `dotnet build` is several times slower, and restores packages."""

import json
import shutil
from pathlib import Path


def prepare_csharp_build(directory: Path) -> list[str | Path]:
    """Return the command that compiles `directory` to main.dll, and write its configuration."""
    executable = shutil.which("dotnet")
    assert executable, "`dotnet` is not on PATH"
    root = Path(executable).resolve().parent
    compiler = max(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
    pack = max(root.glob("packs/Microsoft.NETCore.App.Ref/*"))
    framework = {"name": "Microsoft.NETCore.App", "version": pack.name}
    configuration = json.dumps({"runtimeOptions": {"framework": framework}})
    (directory / "main.runtimeconfig.json").write_text(configuration)
    options = ["-nologo", "-noconfig", "-nullable:enable", "-out:main.dll"]
    options += (f"-reference:{reference}" for reference in sorted(pack.glob("ref/*/*.dll")))
    return ["dotnet", compiler, *options, *sorted(directory.rglob("*.cs"))]
