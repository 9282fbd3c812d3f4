//! Times the loading and validation of large configurations: `cargo bench -p oclave-eval`.

use std::time::{Duration, Instant};

use oclave_eval::{Configuration, validate};
use oclave_model::ir::{Classes, Expr, Instance, Literal, Model, Snapshot, Type};

const CLASSES: &str = "@startuml
class Department {
  budget : Integer
}
class Employee {
  name : String
  number : Integer
  age : Integer
  salary : Integer
}
Department \"1 department\" -- \"* staff\" Employee
note as N
INVARIANTS
end note
@enduml";

const FIVE: &str = "context Employee
    inv: age >= 18 and age <= 67
    inv: name.size() > 0 and salary > 0
    inv: department.staff->includes(self) and salary <= department.budget
  context Department
    inv: staff.salary->sum() <= budget
    inv: staff->forAll(e | e.age < 21 implies e.salary < 5000)";

const UNIQUE: &str = "context Employee inv: age > 0 and Employee.allInstances()->isUnique(number)";

/// One object in a hundred is a department.
fn company(model: &Model, size: u32) -> Snapshot {
    let [department, employee] =
        ["Department", "Employee"].map(|it| model.class_named(it).unwrap().id);
    let property = |class, name| model.property_named(class, name).unwrap().id;
    let mut snapshot = Snapshot::default();
    for index in 0..size {
        let name = oclave_model::Name::from(format!("o{index}"));
        let (class, values) = if index % 100 == 0 {
            (department, vec![("budget", Expr::integer(1_000_000))])
        } else {
            snapshot.links.push((index, property(employee, "department"), index / 100 * 100));
            let values = vec![
                ("name", Expr::literal(Literal::String(name.clone()), Type::String)),
                ("number", Expr::integer(index)),
                ("age", Expr::integer(18 + index % 50)),
                ("salary", Expr::integer(1_000 + index % 3_000)),
            ];
            (employee, values)
        };
        let values =
            values.into_iter().map(|(name, value)| (property(class, name), value)).collect();
        snapshot.objects.push(Instance { name, class, values });
    }
    snapshot
}

fn median<T>(run: impl Fn() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        let _result = std::hint::black_box(run());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..9).map(time).collect();
    times.sort();
    times[times.len() / 2]
}

fn main() {
    for (title, invariants, size) in [
        ("five invariants", FIVE, 100_000),
        ("isUnique", UNIQUE, 10_000),
        ("isUnique", UNIQUE, 100_000),
    ] {
        let (db, file) = oclave_model::testing::single(&CLASSES.replace("INVARIANTS", invariants));
        assert_eq!(oclave_model::file_diagnostics(&db, file), []);
        let model = oclave_model::model(&db, file);
        let snapshot = company(&model, size);
        let load = || Configuration::load(&model, &snapshot).unwrap().configuration;
        let configuration = load();
        let check = median(|| assert_eq!(validate(&model, &configuration), Ok(vec![])));
        println!("{title}, {size} objects: validate {check:.1?}, load {:.1?}", median(load));
    }
}
