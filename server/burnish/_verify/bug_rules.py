"""The PMD rules whose fix is meant to change what the code does."""

from burnish._core.findings import Check, Finding

# Not PMD's category "errorprone", which also holds rules of taste such as AvoidDuplicateLiterals.
_BUG_RULES = """
    ArrayIsStoredDirectly AssignmentInOperand AvoidBranchingStatementAsLastInLoop
    AvoidCatchingGenericException AvoidCatchingNPE AvoidCatchingThrowable
    AvoidDecimalLiteralsInBigDecimalConstructor AvoidMultipleUnaryOperators
    AvoidThrowingNullPointerException AvoidUsingOctalValues BrokenNullCheck CheckResultSet
    CheckSkipResult ClassCastExceptionWithToArray CloseResource CollectionTypeMismatch
    CompareObjectsWithEquals ComparisonWithNaN ConfusingArgumentToVarargsMethod
    DoNotThrowExceptionInFinally DontCallThreadRun DontUseFloatTypeForLoopIndices
    DoubleCheckedLocking EmptyCatchBlock EqualsNull HardCodedCryptoKey IdempotentOperations
    IdenticalConditionalBranches ImplicitSwitchFallThrough InsecureCryptoIv
    InvalidLogMessageFormat JumbledIncrementer LiteralsFirstInComparisons
    MethodReturnsInternalArray MisplacedNullCheck NonCaseLabelInSwitch NonThreadSafeSingleton
    OverrideBothEqualsAndHashcode OverrideBothEqualsAndHashCodeOnComparable PreserveStackTrace
    ReturnEmptyCollectionRatherThanNull ReturnFromFinallyBlock SimpleDateFormatNeedsLocale
    StringBufferInstantiationWithChar SuspiciousEqualsMethodName SuspiciousHashcodeMethodName
    SuspiciousOctalEscape UnconditionalIfStatement UnsynchronizedStaticFormatter
    UnusedNullCheckInEquals UseEqualsToCompareStrings UselessOperationOnImmutable
    UselessPureMethodCall UseLocaleWithCaseConversions
"""


def is_about_a_bug(finding: Finding) -> bool:
    return finding.check == Check.PMD and finding.code in _BUG_RULES.split()
