package library;

import java.util.HashMap;
import java.util.Map;

public class CopyManager {
  MemberManager memberManager;
  private final Map<Integer, Copy> copies = new HashMap<>();
  private Copy asked;

  void validateCopy(int copyId) {
    asked = copies.get(copyId);
    if (asked == null) {
      memberManager.noCopy();
    } else {
      asked.validate();
    }
  }

  void notAvailable() {
    memberManager.notAvailable();
  }

  void notForLoan() {
    memberManager.notForLoan();
  }

  void copyValid() {
    memberManager.copyValid(asked);
  }
}
