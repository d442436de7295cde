//! A web server on loopback that answers as a test tells it to, and remembers what it was asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Server {
    pub origin: String,
    heads: Arc<Mutex<Vec<String>>>,
}

/// An answer with this status, these header lines and this body.
pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, kind) = (body.as_ref(), "Content-Type: text/html\r\nConnection: close");
    let head =
        format!("HTTP/1.1 {status} X\r\n{kind}\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

impl Server {
    /// `answer` is given the path, the head in lower case and the connection. `None` is a 404.
    pub fn new(
        answer: impl Fn(&str, &str, &mut TcpStream) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::at(0, answer)
    }

    /// The same on a port that a stored crawl names.
    pub fn at(
        port: u16,
        answer: impl Fn(&str, &str, &mut TcpStream) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        let server = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            heads: Arc::default(),
        };
        let (heads, answer) = (server.heads.clone(), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (heads, answer) = (heads.clone(), answer.clone());
                thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head =
                        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                    heads.lock().unwrap().push(head.clone());
                    let bytes = answer(
                        head.split(' ').nth(1).unwrap_or_default(),
                        &head.to_lowercase(),
                        &mut stream,
                    );
                    let _ = stream.write_all(&bytes.unwrap_or_else(|| reply(404, "", "")));
                });
            }
        });
        server
    }

    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.heads()
            .iter()
            .map(|head| head.split(' ').nth(1).unwrap_or_default().to_owned())
            .collect()
    }

    pub fn count(&self, prefix: &str) -> usize {
        self.paths().iter().filter(|path| path.starts_with(prefix)).count()
    }
}
