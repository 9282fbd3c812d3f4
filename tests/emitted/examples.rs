use super::runner::{Bench, Language};

#[test]
fn the_python_atm_passes_until_it_debits_the_wrong_amount() {
    let bench = Bench::example("atm", Language::Python);
    bench.emit().succeeds();
    bench.test().succeeds().prints(" passed");
    bench.replace("atm.py", "balance - amount", "balance - amount - 1");
    bench.test().exits(1).prints("the model sends [update(");
}
