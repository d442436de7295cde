//! The server, which listens on loopback and answers only whoever has its address.
//!
//! Other users of the machine can reach the port, and so can any web page that the reviewer has open.
//! Neither knows the token that every path starts with. A page that gave its own name to 127.0.0.1
//! also fails the check of the host, and any other page that of the origin.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use diglot_job::reader::thread_pool;
use diglot_job::{At, Error, Event, Result, Settings};
use diglot_store::FOLDER;
use oxhttp::ListeningServer;
use oxhttp::model::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HOST, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use rayon::ThreadPool;

use crate::session::{Session, Writer};

/// Of one question.
const MAX_BYTES: u64 = 16 << 20;
const TEXT: &str = "text/plain; charset=utf-8";
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// A review that is being served.
pub struct Server {
    /// Its address, which is all that it takes to use it.
    pub url: String,
    /// A file that leads there, and that only the user can read. Every user can read the command
    /// that starts a browser, so that is given this.
    pub door: PathBuf,
    listening: ListeningServer,
}

/// Serves the finished run that had these settings, on the `port` or on any free one if that is 0.
pub fn serve(
    settings: &Settings,
    port: u16,
    writer: Writer,
    notify: &dyn Fn(Event),
) -> Result<Server> {
    let session = Mutex::new(Session::open(settings.clone(), writer, notify)?);
    let fault =
        |cause: io::Error| Error::Input(format!("cannot listen on port {port}: {cause}").into());
    // oxhttp does not tell which port it was given, so a free one is found first.
    let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|it| it.local_addr())
        .map_err(fault)?;
    let random = || getrandom::u64().map_err(|cause| fault(cause.into()));
    let token = format!("{:016x}{:016x}", random()?, random()?);
    let url = format!("http://{socket}/{token}/");
    let door = write_door(&settings.output.join(FOLDER), &url)?;
    let handler = Arc::new(Handler { token, session, threads: thread_pool(0)? });
    // The run is loaded while the browser starts. Its first request meets any fault again.
    let early = handler.clone();
    thread::spawn(move || early.with_session(|session| session.page("")).map(drop));
    let server = oxhttp::Server::new(move |request| handler.respond(request)).bind(socket);
    Ok(Server { url, door, listening: server.spawn().map_err(fault)? })
}

impl Server {
    /// Serves until the process is ended.
    pub fn wait(self) -> io::Result<()> {
        self.listening.join()
    }
}

fn write_door(folder: &Path, url: &str) -> Result<PathBuf> {
    let path = std::path::absolute(folder.join("review.html")).at(folder)?;
    // A temporary file is private from the start.
    let mut file = tempfile::NamedTempFile::new_in(folder).at(&path)?;
    let page = format!(
        r#"<!DOCTYPE html><meta http-equiv="refresh" content="0;url={url}"><a href="{url}">diglot review</a>"#
    );
    file.write_all(page.as_bytes()).at(&path)?;
    file.persist(&path).at(&path).map(|_| path)
}

struct Handler {
    token: String,
    session: Mutex<Session>,
    threads: ThreadPool,
}

fn response(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([(CONTENT_TYPE.as_str(), kind)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl Handler {
    fn with_session<T: Send>(&self, work: impl FnOnce(&mut Session) -> T + Send) -> T {
        let session = &mut *self.session.lock().unwrap_or_else(PoisonError::into_inner);
        self.threads.install(|| work(session))
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let Some(path) = self.admit(request).map(str::to_owned) else {
            return response(
                StatusCode::FORBIDDEN,
                TEXT,
                "Open the address that diglot review printed.",
            );
        };
        match self.route(&path, request) {
            Ok(Some(found)) => found,
            Ok(None) => response(StatusCode::NOT_FOUND, TEXT, "There is nothing here."),
            Err(Error::Settings(cause)) => response(StatusCode::BAD_REQUEST, TEXT, cause),
            Err(error) => response(StatusCode::INTERNAL_SERVER_ERROR, TEXT, error.to_string()),
        }
    }

    /// The path after the token, if the request is the user's own. Any port will do, since a tunnel may
    /// have another.
    fn admit<'a>(&self, request: &'a Request<Body>) -> Option<&'a str> {
        let host = request.headers().get(HOST)?.to_str().ok()?;
        let is_local =
            matches!(host.rsplit_once(':').map_or(host, |it| it.0), "127.0.0.1" | "localhost");
        let is_own = request.headers().get(ORIGIN).is_none_or(|it| *it == format!("http://{host}"));
        let (token, path) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // Every byte is compared, so that the time taken tells nothing.
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        (is_local && is_own && token.len() == self.token.len() && difference == 0).then_some(path)
    }

    fn route(&self, path: &str, request: &mut Request<Body>) -> Result<Option<Response<Body>>> {
        match (request.method(), path.strip_prefix("api/")) {
            (&Method::POST, Some(topic)) => {
                let body = io::BufReader::new(request.body_mut().take(MAX_BYTES));
                let question =
                    serde_json::from_reader(body).map_err(|it| Error::Settings(it.to_string()))?;
                let answer = self.with_session(|session| session.answer(topic, question))?;
                Ok(answer.map(|it| response(StatusCode::OK, "application/json", it.to_string())))
            }
            (&Method::GET, _) if path.is_empty() => {
                let corpus = request.uri().query().and_then(|it| it.strip_prefix("corpus="));
                let page = self.with_session(|session| session.page(corpus.unwrap_or_default()))?;
                Ok(Some(response(StatusCode::OK, "text/html; charset=utf-8", page)))
            }
            (&Method::GET, _) => {
                let Some(path) = self.with_session(|session| session.file(path))? else {
                    return Ok(None);
                };
                let body = Body::from_read(File::open(&path).at(&path)?);
                let mut found = response(StatusCode::OK, "application/octet-stream", body);
                found
                    .headers_mut()
                    .insert(CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
                Ok(Some(found))
            }
            _ => Ok(None),
        }
    }
}
