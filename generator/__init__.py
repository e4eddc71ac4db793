"""opmap: op and enum tables from one schema, checked for drift and generated as code."""

lazy from generator.commands.audit import audit
lazy from generator.commands.audit.report import AuditReport
lazy from generator.commands.check import check
lazy from generator.commands.generate import generate
lazy from generator.commands.report import Report
lazy from generator.commands.verify import verify
lazy from generator.diagnostics import Diagnostic, Location, OpmapError

__version__ = "0.2.0"
__all__ = [
    "AuditReport",
    "Diagnostic",
    "Location",
    "OpmapError",
    "Report",
    "audit",
    "check",
    "generate",
    "verify",
]
