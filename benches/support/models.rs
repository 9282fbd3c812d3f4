//! Generated models.

/// One file of typed diagrams with at least this many lines.
///
/// Each branch of a bank has a class diagram with contracts and a sequence diagram with three paths. All
/// of them call `Ledger::record`, which the first diagram declares.
pub(crate) fn bank(lines: usize) -> String {
    let branches = lines.div_ceil(branch(0).lines().count());
    std::iter::once(LEDGER.to_owned()).chain((0..branches).map(branch)).collect()
}

const LEDGER: &str = "\
@startuml ledger
' The part that every branch shares.
class Ledger {
  total : Integer
  record(amount : Integer)
}
note right of Ledger::record
  post: total = total@pre + amount
end note
@enduml
";

fn branch(n: usize) -> String {
    format!(
        r#"
@startuml branch{n}
class Teller{n} {{
  limit : Integer
  withdraw(amount : Integer) : Boolean
}}
class Account{n} {{
  balance : Integer
  getBalance() : Integer {{query}}
  update(newBalance : Integer)
}}
Teller{n} --> "1 account" Account{n}
Teller{n} --> "1 ledger" Ledger
note as Rules{n}
  context Account{n}
    inv: balance >= 0
  context Teller{n}::withdraw(amount : Integer) : Boolean
    pre: amount > 0
  context Account{n}::getBalance() : Integer
    body: balance
  context Account{n}::update(newBalance : Integer)
    pre: newBalance >= 0
    post: balance = newBalance
end note
@enduml

@startuml withdraw{n}
'@context Teller{n}::withdraw
actor Customer
participant "teller : Teller{n}" as teller
participant "account : Account{n}" as account
participant "ledger : Ledger" as ledger

Customer -> teller : withdraw(amount)
teller -> account : funds := getBalance()
account --> teller
alt amount > limit + {n}
  teller --> Customer : false
else funds >= amount
  teller -> account : update(funds - amount)
  account --> teller
  teller -> ledger : record(amount)
  ledger --> teller
  teller --> Customer : true
else
  teller --> Customer : false
end
@enduml
"#
    )
}
