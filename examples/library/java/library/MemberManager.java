package library;

import java.util.HashSet;
import java.util.Set;

public class MemberManager {
  Controller controller;
  private final CopyManager copyManager;
  private final Set<Member> members = new HashSet<>();
  private Member asking;

  public MemberManager(CopyManager copyManager) {
    this.copyManager = copyManager;
    copyManager.memberManager = this;
  }

  void borrowCheck(int copyId, int memberId) {
    asking = members.stream().filter(member -> member.id == memberId).findAny().orElse(null);
    if (asking == null) {
      controller.noMember();
    } else {
      copyManager.validateCopy(copyId);
    }
  }

  void noCopy() {
    controller.noCopy();
  }

  void notAvailable() {
    controller.notAvailable();
  }

  void notForLoan() {
    controller.notForLoan();
  }

  void copyValid(Copy item) {
    controller.approve(asking, item);
  }
}
