//! Times splitting, preprocessing and parsing 10,000 lines: `cargo bench -p oclave-syntax`.

use std::hint::black_box;
use std::time::Instant;

use oclave_syntax::preprocess::NoIncludes;
use oclave_syntax::{FileKind, blocks, diagram, preprocess};

/// Ten lines of each kind, in which `#` stands for a number.
const SAMPLES: &[(&str, &str)] = &[
    (
        "class",
        "class Account# {\n  balance : Integer\n  - owner : String\n  deposit(amount : Integer) : Boolean\n}\n\
         Account# \"1 account\" -- \"* entries\" Entry#\nnote right of Account#\n  inv: balance >= 0\n  \
         inv: owner.size() > 0\nend note\n",
    ),
    (
        "sequence",
        "participant \"Shop #\" as shop#\nuser -> shop# : order(item, #)\nactivate shop#\nalt stock > 0\n  \
         shop# -> bank : pay(price)\n  bank --> shop# : receipt\nelse\n  shop# --> user : refused\nend\n\
         deactivate shop#\n",
    ),
    (
        "state",
        "state Busy# {\n  [*] --> Load#\n  Load# --> Run# : ready [count > #] / count := 0\n  Run# --> [*]\n}\n\
         Idle# : entry / reset()\nIdle# --> Busy# : start\nBusy# --> Idle# : stop\nBusy# --> Fault# : fail\n\
         Fault# --> Idle#\n",
    ),
    (
        "activity",
        ":read item #;\nif (is it valid?) then (yes)\n  :store it;\nelse (no)\n  while (tries < #)\n    :ask again;\n  \
         endwhile\nendif\n:write the log;\nnote right : checked\n",
    ),
];

fn time(name: &str, body: &str) {
    let text = format!("@startuml\n{body}@enduml\n");
    let run = || {
        let start = Instant::now();
        for block in blocks(&text, FileKind::PlantUml) {
            black_box(diagram::parse(&preprocess(&text[block.range], &mut NoIncludes).text));
        }
        start.elapsed()
    };
    println!("{name:28} {:.2?}", (0..100).map(|_| run()).min().unwrap_or_default());
}

fn main() {
    for (kind, sample) in SAMPLES {
        let half: String =
            (0..500).map(|number| sample.replace('#', &number.to_string())).collect();
        time(kind, &half.repeat(2));
        time(&format!("{kind}, with a bad line"), &format!("{half}half typed\n{half}"));
        time(&format!("{kind}, with a macro"), &format!("!define LIMIT 5\n{half}{half}"));
    }
}
