//! Spreads work over threads, and gives the results in order.

use std::num::NonZeroUsize;

use rayon::prelude::*;

/// How many results are held at once, which bounds the memory of a batch.
const WAVE: usize = 1024;

/// Room for the deepest nesting that the languages allow, in any build.
pub const STACK_BYTES: usize = 32 << 20;

/// Does `work` on each item with up to `threads` threads (by default one for each core), and
/// passes the results to `report` in the items' order. An error from `report` ends the batch.
pub fn run<T: Sync, R: Send, E>(
    items: &[T],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    mut report: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let Some(pool) = pool(items.len(), threads) else {
        return items.iter().map(work).try_for_each(report);
    };
    for wave in items.chunks(WAVE) {
        let results: Vec<R> = pool.install(|| wave.par_iter().with_max_len(8).map(&work).collect());
        results.into_iter().try_for_each(&mut report)?;
    }
    Ok(())
}

/// A pool, unless one thread is enough or no more can be had.
fn pool(items: usize, threads: Option<NonZeroUsize>) -> Option<rayon::ThreadPool> {
    if items < 2 {
        return None;
    }
    let threads = threads.or_else(|| std::thread::available_parallelism().ok())?.get().min(items);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    (threads > 1).then(|| builder.build().ok())?
}
