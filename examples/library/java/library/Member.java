package library;

import java.util.ArrayList;
import java.util.List;

public class Member {
  final int id;
  private final List<Loan> loans = new ArrayList<>();

  public Member(int id) {
    this.id = id;
  }

  void borrow(Copy item, Loan loan) {
    loans.add(loan);
  }
}
