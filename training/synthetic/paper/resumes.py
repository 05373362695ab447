"""CVs."""

from training.synthetic.paper.kind import parse

RESUME = parse(
    "resume",
    0.45,
    """
@ name address email phone
name | person | name, candidate, full name, applicant | Name | the person whose CV this is
address | address | address, home address | Lives at | the candidate's address
email | email | email, email address | Mail | the candidate's e-mail address
phone | phone | phone, mobile number | Cell, Mob | the candidate's telephone number
born | birth | date of birth, birthday | Born, DOB | the day the candidate was born
job | job | current title, occupation, job title | Present role, Position | the candidate's
    present job
employer | company | current employer, current company | Works at, Employer | the company the
    candidate works for now
former | *company | previous employers, past companies | Formerly at, Earlier posts | the
    companies the candidate worked for before
years | %2-25 years | experience, years of experience | Time in field | the length of the
    candidate's experience
degree | =BSc Physics/MBA/MA in History/PhD in Chemistry/Bachelor of Commerce/MEng/LLB | degree,
    qualification | Education | the academic degree held
school | school | university, school, alma mater | Studied at | the place where the candidate
    studied
graduated | %1988-2024 | graduation year, year graduated | Class of | the year the degree was
    finished
skills | *=Python/SQL/Excel/C++/project
    planning/AutoCAD/negotiation/Kubernetes/copywriting/SAP/Figma/bookkeeping/welding/Node.js/public
    speaking/Tableau/forecasting/Photoshop | skills, competencies, expertise | Strengths,
    Toolbox | the things the candidate is skilled in
tongues | *=English/Polish/Hindi/Korean/French/Mandarin/Arabic/Spanish/Tamil | languages, spoken
    languages | Speaks, Fluent in | the languages the candidate speaks
hobbies | *=chess/trail running/pottery/baking/sailing/birdwatching/jazz piano | hobbies,
    interests | Outside work | the candidate's pastimes
wish | fortune | expected salary, desired pay | Pay sought | the salary the candidate asks for
referee | person | referee, reference | Reference from | the person who can vouch for the
    candidate
> [I am/My name is] {name}.
> I work as {job} at {employer}.
> I bring {years} in the field[/, with earlier posts at {former}].
> I earned my {degree} at {school}[ in {graduated}/].
> I am [good at/proficient in] {skills}.
> I speak {tongues}.
> Weekends go to {hobbies}.
> I earn {@fortune} and am looking for {wish}.
> {referee} will vouch for me.
> Contact me at {email}[ or {phone}/].
? willing to relocate, open to moving | Will relocate | Would the candidate move for the job?
- true | I would gladly move for the right post.
- false | Relocation is not an option for me.
= References on request. | I consent to the processing of my data for recruitment. | Transcripts
    of my degree can be supplied. | I look forward to hearing from you.
""",
)
