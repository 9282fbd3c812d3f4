//! Times `find` on a company of a given size, from a cold start of the worker to the replayed configuration.

use std::time::Instant;

use oclave_generate::find;
use oclave_model::check::{Environment, check_expression};
use oclave_model::{Sink, testing};
use oclave_solve::Solver;

const RUNS: usize = 3;

fn main() -> std::io::Result<()> {
    if std::env::args().nth(1).as_deref() == Some("worker") {
        return oclave_solve::serve();
    }
    let (db, file) = testing::single(include_str!("company.puml"));
    let model = oclave_model::model(&db, file);
    for (size, departments, target) in [(10, 3, 0.25), (50, 16, 10.0)] {
        let text = format!(
            "Employee.allInstances()->size() = {size} and Project.allInstances()->size() = {size}
             and Department.allInstances()->size() = {departments}
             and Employee.allInstances().projects->size() >= {size}"
        );
        let tree = oclave_syntax::ocl::parse_expression(&text, 0.into()).tree;
        let condition =
            check_expression(&tree, &Environment::default(), None, &*model, &mut Sink::default());
        let mut seconds = [(); RUNS].map(|()| {
            let started = Instant::now();
            let found = find(&model, &Solver::with_workers(), Some(&condition));
            let elapsed = started.elapsed().as_secs_f64();
            assert_eq!(found.map(|it| it.configuration.created()), Ok(2 * size + departments));
            elapsed
        });
        seconds.sort_by(f64::total_cmp);
        let median = seconds[RUNS / 2];
        println!("find {size}/{size}/{departments}/{size}: {median:.3} s (target {target} s)");
    }
    Ok(())
}
