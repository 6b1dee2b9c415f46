/// @file
/// One invented class, in the form of each platform's export.
#pragma once

namespace warpwise::grader {

inline constexpr const char* kCanvasGradebook =
    R"(Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77),Lab 2 (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
"A, Student",101,S01,a@example.org,Monday,,,
"É, Étudiant",102,S02,e@example.org,Monday,,,
"A, Student",103,S03,a2@example.org,Friday,,,
)";

inline constexpr const char* kMoodleWorksheet =
    R"csv(Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 101","Student A",a@example.org,"Submitted for grading",,10.00,-,
"Participant 102","Étudiant É",e@example.org,"No submission",,10.00,"Friday, 1 February 2030, 8:00 AM","Two
lines"
"Participant 103","Student A",a2@example.org,"No submission",,10.00,-,
)csv";

inline constexpr const char* kMoodleGradebook =
    R"csv("First name","Last name","ID number",Institution,"Email address","Assignment: Lab 1 (Real)"
Student,A,S01,,a@example.org,-
Étudiant,É,,,e@example.org,-
Student,A,S03,,a2@example.org,-
)csv";

inline constexpr const char* kBlackboardGradebook =
    R"("Last Name","First Name","Username","Student ID","Last Access","Availability","Lab_1 [Total Pts: 10 Score] |77"
"A","Student","a_1","S01","2030-01-30 10:00:00","Yes","Needs Grading"
"É","Étudiant","e","S02","","Yes",""
"A","Student","a_2","S03","","Yes",""
)";

}  // namespace warpwise::grader
