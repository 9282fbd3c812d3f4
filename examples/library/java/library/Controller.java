package library;

import java.time.LocalDate;

/** A lending desk. */
public class Controller {
  private static final int LOAN_DAYS = 14;

  private final MemberManager memberManager;
  private LocalDate today;
  private String display = "";

  public Controller(MemberManager memberManager) {
    this.memberManager = memberManager;
    memberManager.controller = this;
  }

  public String display() {
    return display;
  }

  public void checkout(int copyId, int memberId, LocalDate today) {
    this.today = today;
    memberManager.borrowCheck(copyId, memberId);
  }

  void noMember() {
    display = "No such member";
  }

  void noCopy() {
    display = "No such copy";
  }

  void notAvailable() {
    display = "On loan";
  }

  void notForLoan() {
    display = "For reference only";
  }

  void approve(Member borrower, Copy item) {
    borrower.borrow(item, new Loan(borrower, item, today.plusDays(LOAN_DAYS)));
    item.lend();
    display = "Lent";
  }
}
