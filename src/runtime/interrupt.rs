//! Stopping long work. The calling thread polls its host; helper threads watch a shared flag.

use super::pages::{THREAD_BYTES, check_room_for_threads};
use crate::error::{Error, Result};
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Tells whether the user has asked to stop.
type Poll = fn() -> bool;

#[derive(Clone, Default)]
pub struct Watch {
    stopped: Arc<AtomicBool>,
    poll: Option<(Poll, Instant)>,
}

thread_local! {
    static CURRENT: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

impl Watch {
    pub fn polling(poll: Poll) -> Self {
        Self { poll: Some((poll, Instant::now())), ..Self::default() }
    }

    /// A watch for another thread, which stops when this thread's does.
    pub fn for_helper() -> Self {
        let stopped =
            CURRENT.with_borrow(|watch| watch.as_ref().map(|watch| watch.stopped.clone()));
        Self { stopped: stopped.unwrap_or_default(), poll: None }
    }

    pub fn over<R>(self, work: impl FnOnce() -> R) -> R {
        let outer = CURRENT.replace(Some(self));
        let result = work();
        CURRENT.set(outer);
        result
    }
}

/// Long loops call this at least a few times a second.
pub fn checkpoint() -> Result<()> {
    // Taken out, not borrowed: a signal handler may call back into this library.
    let Some(mut watch) = CURRENT.take() else { return Ok(()) };
    let mut stopped = watch.stopped.load(Relaxed);
    if let Some((poll, last)) = &mut watch.poll
        && !stopped
        && last.elapsed() >= POLL_INTERVAL
    {
        stopped = poll();
        watch.stopped.store(stopped, Relaxed);
        *last = Instant::now();
    }
    CURRENT.set(Some(watch));
    if stopped { Err(Error::Interrupted) } else { Ok(()) }
}

/// Runs a library call that has no checkpoints. A `long` one gets its own thread, which an
/// interrupt leaves to finish unobserved.
pub fn abandonable<R: Send + 'static>(
    long: bool,
    work: impl FnOnce() -> R + Send + 'static,
) -> Result<R> {
    if !long {
        return Ok(work());
    }
    let no_thread = || Error::OutOfMemory { bytes: THREAD_BYTES, remedy: None };
    check_room_for_threads(1)?;
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work())).map_err(|_| no_thread())?;
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(result) => return Ok(result),
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => checkpoint()?,
            Err(_) => return Err(no_thread()),
        }
    }
}
