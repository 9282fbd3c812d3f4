//! A lending desk. Refusals travel back as errors, so no object needs a link to its owner.

use std::cell::RefCell;
use std::rc::Rc;

const LOAN_DAYS: i64 = 14;

pub type Shared<T> = Rc<RefCell<T>>;

#[derive(Debug)]
pub enum Refusal {
    NoMember,
    NoCopy,
    NotAvailable,
    NotForLoan,
}

#[derive(PartialEq)]
pub enum Status {
    Available,
    CheckedOut,
}

#[derive(PartialEq)]
pub enum BookType {
    General,
    Reference,
}

pub struct Book {
    pub kind: BookType,
}

pub struct Copy {
    pub id: i64,
    pub status: Status,
    pub book: Rc<Book>,
}

impl Copy {
    pub fn validate(&self) -> Result<(), Refusal> {
        if self.status != Status::Available {
            return Err(Refusal::NotAvailable);
        }
        if self.book.kind != BookType::General {
            return Err(Refusal::NotForLoan);
        }
        Ok(())
    }

    pub fn lend(&mut self) {
        self.status = Status::CheckedOut;
    }
}

pub struct Loan {
    pub due_date: i64,
    pub copy: Shared<Copy>,
}

pub struct Member {
    pub id: i64,
    pub loans: Vec<Loan>,
}

#[derive(Default)]
pub struct CopyManager {
    pub copies: Vec<Shared<Copy>>,
}

impl CopyManager {
    pub fn validate_copy(&self, copy_id: i64) -> Result<Shared<Copy>, Refusal> {
        let copy = self.copies.iter().find(|it| it.borrow().id == copy_id);
        let copy = copy.ok_or(Refusal::NoCopy)?;
        copy.borrow().validate()?;
        Ok(copy.clone())
    }
}

pub struct MemberManager {
    pub members: Vec<Member>,
    pub copy_manager: CopyManager,
}

pub struct Controller {
    pub member_manager: MemberManager,
}

impl Controller {
    pub fn checkout(&mut self, copy_id: i64, member_id: i64, today: i64) -> Result<(), Refusal> {
        let MemberManager { members, copy_manager } = &mut self.member_manager;
        let member = members.iter_mut().find(|it| it.id == member_id);
        let member = member.ok_or(Refusal::NoMember)?;
        let copy = copy_manager.validate_copy(copy_id)?;
        copy.borrow_mut().lend();
        member.loans.push(Loan { due_date: today + LOAN_DAYS, copy });
        Ok(())
    }
}
