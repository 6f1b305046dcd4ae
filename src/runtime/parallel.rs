//! A private thread pool that survives `fork`. The caller always works too, and how work is split
//! never depends on the number of threads, so neither do results.

use super::interrupt::{POLL_INTERVAL, Watch, checkpoint};
use super::memory::{self, Grow};
use super::pages::check_room_for_threads;
use crate::error::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

struct Helpers {
    process: u32,
    pool: Option<ThreadPool>,
}

/// Not a lock: a child of `fork` would inherit it held, with no thread left to release it.
static HELPERS: AtomicPtr<Helpers> = AtomicPtr::new(std::ptr::null_mut());

thread_local! {
    /// Every thread is busy during a parallel loop, so a loop inside it stays serial.
    static IN_LOOP: Cell<bool> = const { Cell::new(false) };
}

fn requested_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let from = |name| {
        let value = std::env::var(name).ok()?;
        value.split(',').next()?.trim().parse().ok().filter(|&threads: &usize| threads > 0)
    };
    from("RAYON_NUM_THREADS").or_else(|| from("OMP_NUM_THREADS")).unwrap_or(cores).min(256)
}

fn pool() -> Option<&'static ThreadPool> {
    let process = std::process::id();
    loop {
        let current = HELPERS.load(Ordering::Acquire);
        // SAFETY: the pointer is null or comes from a box that is never freed once published.
        if let Some(helpers) =
            unsafe { current.as_ref() }.filter(|helpers| helpers.process == process)
        {
            return helpers.pool.as_ref();
        }
        let count = requested_threads() - 1;
        check_room_for_threads(count).ok()?;
        let pool =
            (count > 0).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok()).flatten();
        // The helpers get their local data now, while there is known to be room.
        pool.iter().for_each(|pool| drop(pool.broadcast(|_| IN_LOOP.get())));
        let fresh = Box::into_raw(Box::new(Helpers { process, pool }));
        if HELPERS.compare_exchange(current, fresh, Ordering::AcqRel, Ordering::Acquire).is_err() {
            // SAFETY: another thread won, so `fresh` was never published.
            drop(unsafe { Box::from_raw(fresh) });
        }
    }
}

/// Runs `task` on every item, each thread with its own `workspace()`, and returns the workspaces.
/// Small jobs pass `parallel = false`. The error of the earliest item wins.
pub fn for_each_with<T, W: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    workspace: impl Fn() -> Result<W> + Sync,
    task: impl Fn(&mut W, T) -> Result<()> + Sync,
) -> Result<Vec<W>> {
    let items = items.into_iter();
    let most = items.size_hint().1.unwrap_or(usize::MAX);
    let Some(pool) = (parallel && most > 1 && !IN_LOOP.get()).then(pool).flatten() else {
        let mut space = workspace()?;
        for (index, item) in items.enumerate() {
            if parallel || index > 0 {
                checkpoint()?;
            }
            task(&mut space, item)?;
        }
        return Ok(vec![space]);
    };
    let queue = Mutex::new(Some(items.enumerate()));
    let locked = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let drain = || -> std::result::Result<Option<W>, (usize, Error)> {
        let mut space = None;
        loop {
            let Some((index, item)) = locked().as_mut().and_then(Iterator::next) else {
                return Ok(space);
            };
            let step = || {
                checkpoint()?;
                let space = match &mut space {
                    Some(space) => space,
                    None => space.insert(workspace()?),
                };
                task(space, item)
            };
            if let Err(error) = in_loop(step) {
                *locked() = None;
                return Err((index, error));
            }
        }
    };
    let mut outcomes = run_on_all(pool, most, &drain);
    checkpoint()?;
    outcomes.sort_by_key(|outcome| outcome.as_ref().err().map_or(usize::MAX, |(index, _)| *index));
    outcomes
        .into_iter()
        .filter_map(|outcome| outcome.map_err(|(_, error)| error).transpose())
        .collect()
}

fn in_loop<R>(work: impl FnOnce() -> R) -> R {
    IN_LOOP.set(true);
    let result = work();
    IN_LOOP.set(false);
    result
}

fn run_on_all<R: Send>(pool: &ThreadPool, most: usize, work: &(dyn Fn() -> R + Sync)) -> Vec<R> {
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads().min(most - 1) {
            let (sender, watch) = (sender.clone(), Watch::for_helper());
            scope.spawn(move |_| drop(sender.send(watch.over(work))));
        }
        drop(sender);
        let mut outcomes = vec![work()];
        // Helpers are nearly done, and waking from a sleep would cost more than a short spin.
        let spin_until = std::time::Instant::now() + std::time::Duration::from_micros(200);
        loop {
            let spinning = std::time::Instant::now() < spin_until;
            match receiver.recv_timeout(if spinning {
                std::time::Duration::ZERO
            } else {
                POLL_INTERVAL
            }) {
                Ok(outcome) => outcomes.push(outcome),
                // Only this thread can notice Ctrl-C; the checkpoint passes it on to the helpers.
                Err(mpsc::RecvTimeoutError::Timeout) => drop(checkpoint()),
                Err(mpsc::RecvTimeoutError::Disconnected) => return outcomes,
            }
        }
    })
}

pub fn for_each<T>(
    parallel: bool,
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    task: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    for_each_with(parallel, items, || Ok(()), |(), item| task(item)).map(drop)
}

/// The results of `task`, in the order of the items.
pub fn map_with<T, W: Send, R: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    workspace: impl Fn() -> Result<W> + Sync,
    task: impl Fn(&mut W, T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let parts = for_each_with(
        parallel,
        items.into_iter().enumerate(),
        || Ok((workspace()?, Vec::new())),
        |(space, results), (index, item)| results.try_push((index, task(space, item)?)),
    )?;
    let mut results = memory::collect(parts.into_iter().flat_map(|(_, results)| results))?;
    results.sort_unstable_by_key(|&(index, _)| index);
    memory::collect(results.into_iter().map(|(_, result)| result))
}

pub fn map<T, R: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    task: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_with(parallel, items, || Ok(()), |(), item| task(item))
}

/// `task` on two items, which are usually the truth and the estimate.
#[inline]
pub fn both<T: Send, R: Send>(
    parallel: bool,
    items: [T; 2],
    task: impl Fn(T) -> Result<R> + Sync,
) -> Result<[R; 2]> {
    if !parallel {
        let [first, second] = items;
        return Ok([task(first)?, task(second)?]);
    }
    let mut results = map(true, items, task)?.into_iter();
    Ok(std::array::from_fn(|_| results.next().expect("one result for each item")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        let squares = map(true, 0..1000_u64, |item| Ok(item * item)).unwrap();
        assert!(squares.into_iter().eq((0..1000).map(|item| item * item)));
    }

    #[test]
    fn the_earliest_error_wins() {
        let fail = |line| {
            if line < 70 { Ok(()) } else { Err(Error::Text { line, problem: String::new() }) }
        };
        assert!(matches!(for_each(true, 0..1000, fail), Err(Error::Text { line: 70, .. })));
    }
}
