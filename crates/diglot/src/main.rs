//! The `diglot` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let program = std::env::current_exe().unwrap_or_else(|_| "diglot".into());
    diglot::cli::main(program, std::env::args_os().collect()).into()
}
