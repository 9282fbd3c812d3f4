//! Work on every core, with results in the order of the input.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) fn map<T, R>(items: Vec<T>, work: impl Fn(&T) -> R + Send + Sync + 'static) -> Vec<R>
where
    T: Send + Sync + 'static,
    R: Send + 'static,
{
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let shared = Arc::new((items, work, AtomicUsize::new(0)));
    let start = |_| {
        let shared = shared.clone();
        oclave_ide::spawn("parallel", move || {
            let (items, work, next) = &*shared;
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
        })
    };
    let threads: Vec<_> = (0..count).map(start).collect();
    let finished = threads
        .into_iter()
        .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    let mut results: Vec<_> = finished.flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
