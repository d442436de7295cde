//! Turn multilingual websites into parallel corpora and translation memories.
