//! An installed Chromium, driven by its DevTools protocol over a pipe.
//!
//! It has no network of its own: no name or address resolves in it, so all that a page loads must be
//! handed to it. It ends when the pipe closes, however diglot does.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::shared::MAX_PAGE_BYTES;

const PROGRAMS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const FLAGS: [&str; 15] = [
    "--headless",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    // WebRTC sends packets to bare addresses, which pass no resolver.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-features=MediaRouter",
    "--block-new-web-contents",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--no-first-run",
    "--js-flags=--max-old-space-size=1024",
];
/// Chromium takes its pipe as descriptors 3 and 4, and does not start as root with its sandbox.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const START_TIME: Duration = Duration::from_secs(60);

pub struct Browser {
    process: Child,
    commands: Option<Sender<String>>,
    messages: Receiver<Value>,
    /// Events that came while an answer was awaited.
    events: VecDeque<Value>,
    last_id: u64,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> io::Result<Self> {
        let profile = TempDir::with_prefix("diglot-browser-")?;
        let mut folder = OsString::from("--user-data-dir=");
        folder.push(profile.path());
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCH]).arg(program()?).args(FLAGS).arg(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let (mut input, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        // Pipes have no deadline, so threads do the waiting.
        let ((commands, to_send), (received, messages)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(256));
        thread::Builder::new()
            .spawn(move || to_send.iter().try_for_each(|it| input.write_all(it.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            std::iter::from_fn(|| message(&mut output)).try_for_each(|it| received.send(it))
        })?;
        let (commands, events) = (Some(commands), Default::default());
        let mut browser =
            Self { process, commands, messages, events, last_id: 0, _profile: profile };
        browser.call("", "Browser.getVersion", json!({}), Instant::now() + START_TIME)?;
        Ok(browser)
    }

    /// Sends a command to a tab's `session`, or without one to the browser.
    pub fn send(&mut self, session: &str, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if !session.is_empty() {
            command["sessionId"] = session.into();
        }
        // A browser that has gone shows in the lack of an answer.
        self.commands.iter().for_each(|commands| _ = commands.send(format!("{command}\0")));
        self.last_id
    }

    /// Sends a command, and waits for its result.
    pub fn call(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
        deadline: Instant,
    ) -> io::Result<Value> {
        let id = self.send(session, method, params);
        loop {
            let mut message = self.receive(deadline)?;
            if message["id"] != id {
                self.events.push_back(message);
            } else if let Some(cause) = message["error"]["message"].as_str() {
                return Err(io::Error::other(format!("{method}: {cause}")));
            } else {
                return Ok(message["result"].take());
            }
        }
    }

    /// The next event of a tab.
    pub fn event(&mut self, session: &str, deadline: Instant) -> io::Result<Value> {
        loop {
            let message = self.events.pop_front().map_or_else(|| self.receive(deadline), Ok)?;
            if message["sessionId"] == session && message["method"].is_string() {
                return Ok(message);
            }
        }
    }

    fn receive(&self, deadline: Instant) -> io::Result<Value> {
        let left = deadline.checked_duration_since(Instant::now());
        match left.map_or(Err(RecvTimeoutError::Timeout), |left| self.messages.recv_timeout(left)) {
            Ok(message) => Ok(message),
            Err(RecvTimeoutError::Timeout) => Err(io::ErrorKind::TimedOut.into()),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("the browser ended")),
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It is given a moment to end its own processes, which write to the profile.
        self.commands = None;
        let deadline = Instant::now() + Duration::from_secs(3);
        while self.receive(deadline).is_ok() {}
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn program() -> io::Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    let installed =
        |name| env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.is_file());
    let named = env::var_os("DIGLOT_BROWSER").filter(|name| !name.is_empty());
    let found = named.or_else(|| PROGRAMS.into_iter().find_map(installed).map(Into::into));
    found.ok_or_else(|| {
        io::Error::other(
            "there is no chromium on the PATH; install it, or name it in DIGLOT_BROWSER",
        )
    })
}

fn message(output: &mut impl BufRead) -> Option<Value> {
    let mut bytes = Vec::new();
    output.take(2 * MAX_PAGE_BYTES).read_until(0, &mut bytes).ok()?;
    serde_json::from_slice(bytes.strip_suffix(&[0])?).ok()
}
