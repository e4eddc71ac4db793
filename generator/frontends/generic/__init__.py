"""One scanner for Java, C#, TypeScript, Rust and Go, which each describe their syntax to it."""
