// A lending desk.

const LOAN_DAYS = 14;

export enum Status {
  Available,
  CheckedOut,
}

export interface Book {
  kind: "general" | "reference";
}

export interface Loan {
  dueDate: number;
  copy: Copy;
}

export class Member {
  readonly loans = new Set<Loan>();

  constructor(readonly id: number) {}

  borrow(item: Copy, loan: Loan): void {
    this.loans.add(loan);
    item.loan = loan;
  }
}

export class Copy {
  status = Status.Available;
  loan: Loan | undefined = undefined;

  constructor(
    readonly manager: CopyManager,
    readonly book: Book,
    readonly id: number,
  ) {}

  validate(): void {
    if (this.status !== Status.Available) this.manager.notAvailable();
    else if (this.book.kind === "general") this.manager.copyValid();
    else this.manager.notForLoan();
  }

  lend(): void {
    this.status = Status.CheckedOut;
  }
}

export class CopyManager {
  readonly copies = new Map<number, Copy>();
  memberManager?: MemberManager = undefined;
  #asked?: Copy;

  validateCopy(copyId: number): void {
    this.#asked = this.copies.get(copyId);
    if (this.#asked) this.#asked.validate();
    else this.memberManager?.noCopy();
  }

  notAvailable(): void {
    this.memberManager?.notAvailable();
  }

  notForLoan(): void {
    this.memberManager?.notForLoan();
  }

  copyValid(): void {
    if (this.#asked) this.memberManager?.copyValid(this.#asked);
  }
}

export class MemberManager {
  readonly members: Member[] = [];
  controller?: Controller = undefined;
  #asking?: Member;

  constructor(readonly copyManager: CopyManager) {
    copyManager.memberManager = this;
  }

  borrowCheck(copyId: number, memberId: number): void {
    this.#asking = this.members.find((member) => member.id === memberId);
    if (this.#asking) this.copyManager.validateCopy(copyId);
    else this.controller?.noMember();
  }

  noCopy(): void {
    this.controller?.noCopy();
  }

  notAvailable(): void {
    this.controller?.notAvailable();
  }

  notForLoan(): void {
    this.controller?.notForLoan();
  }

  copyValid(item: Copy): void {
    if (this.#asking) this.controller?.approve(this.#asking, item);
  }
}

export class Controller {
  display = "";
  #today = 0;

  constructor(readonly memberManager: MemberManager) {
    memberManager.controller = this;
  }

  checkout(copyId: number, memberId: number, today: number): void {
    this.#today = today;
    this.memberManager.borrowCheck(copyId, memberId);
  }

  noMember(): void {
    this.display = "No such member";
  }

  noCopy(): void {
    this.display = "No such copy";
  }

  notAvailable(): void {
    this.display = "On loan";
  }

  notForLoan(): void {
    this.display = "For reference only";
  }

  approve(borrower: Member, item: Copy): void {
    borrower.borrow(item, { dueDate: this.#today + LOAN_DAYS, copy: item });
    item.lend();
    this.display = "Lent";
  }
}
