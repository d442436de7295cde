//! A shell command whose processes all end when diglot does, however that comes about.

use std::io;
use std::process::{Child, Command, Stdio};

/// A command with its three streams piped. Dropping it kills it.
pub(super) struct Shell {
    pub child: Child,
    /// Leads the command's process group, and kills that when its own input ends. The system ends
    /// it even after a signal that no handler can catch.
    guard: Option<Child>,
}

impl Shell {
    pub fn start(command: &str) -> io::Result<Self> {
        let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(program);
        shell.args([flag, command]);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = guard(&mut shell)?;
        Ok(Self { child: shell.spawn()?, guard })
    }

    /// Spares what a command that has ended well left running, such as a server.
    pub fn release(mut self) {
        self.guard.iter_mut().for_each(|guard| _ = guard.kill());
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.guard.iter_mut().for_each(|guard| _ = guard.wait());
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[cfg(unix)]
fn guard(shell: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut guard = Command::new("sh");
    guard.args(["-c", "read line; kill -KILL 0"]).process_group(0);
    let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    shell.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
