//! The process in which PDFs are parsed.

use std::sync::mpsc;
use std::{io, process, thread};

use hayro::hayro_syntax::Pdf;

use crate::document;
use crate::protocol::{Reply, Request, receive, send};

/// Answers a [`Reader`](crate::Reader) over standard input and output, and exits when it leaves.
/// On Unix it limits the memory of the whole process to 1 GiB.
pub fn serve() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let limit = Resource::DATA.get()?.0.min(1 << 30);
        // Some systems refuse these limits, and the deadline still holds there.
        let _ = Resource::DATA.set(limit, limit);
        let _ = Resource::CORE.set(0, 0);
    }
    let (asked, requests) = mpsc::channel::<Request>();
    // Listening apart from parsing ends even a hung worker when its reader is killed.
    thread::Builder::new().spawn(move || {
        while receive(&mut io::stdin().lock()).is_ok_and(|request| asked.send(request).is_ok()) {}
        process::exit(0)
    })?;
    let mut open = None;
    requests.into_iter().try_for_each(|it| send(&mut io::stdout().lock(), &answer(it, &mut open)))
}

fn answer(request: Request, open: &mut Option<Pdf>) -> Reply {
    match request {
        Request::Read(pdf) => {
            *open = None;
            match document::open(pdf) {
                Ok(pdf) => Reply::Text(document::text(open.insert(pdf), &[])),
                Err(failure) => Reply::Failure(failure),
            }
        }
        Request::Draw(number) => {
            let page = open.as_ref().and_then(|pdf| pdf.pages().get(number as usize - 1));
            Reply::Picture(page.and_then(document::picture))
        }
        Request::Amend(pages) => {
            Reply::Text(open.as_ref().map(|pdf| document::text(pdf, &pages)).unwrap_or_default())
        }
    }
}
