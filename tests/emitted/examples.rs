use super::runner::{Bench, Language};

#[test]
fn the_python_atm_passes_until_it_debits_the_wrong_amount() {
    let bench = Bench::example("atm", Language::Python);
    bench.emit().succeeds();
    bench.test().succeeds().prints(" passed");
    bench.replace("atm.py", "balance - amount", "balance - amount - 1");
    bench.test().exits(1).prints("the model sends [update(");
}

#[test]
fn the_python_car_rental_passes_until_it_accepts_what_the_model_refuses() {
    let bench = Bench::example("car-rental", Language::Python).with_model("rental");
    bench.emit().succeeds();
    bench.test().succeeds().prints(" passed");
    bench.replace("rental.py", "miles >= 0", "True");
    bench.replace("rental.py", "self.days <= 30", "self.days");
    bench.test().exits(1).prints("the model refuses this").prints("2 failed");
}
