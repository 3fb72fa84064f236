AC_INIT([probes], [1])
AC_CONFIG_HEADERS([config.h])
AC_PROG_CC
AC_PROG_CPP
AC_CHECK_HEADERS([math.h no_such_header.h])
AC_CHECK_LIB([m], [cos])
AC_CHECK_FUNCS([fopen malloc getpid no_such_function])
AC_CHECK_DECLS([memcpy, no_such_name])
AC_CHECK_SIZEOF([long])
AC_C_RESTRICT
AC_EGREP_CPP([it is so], [#ifdef EOF
#else
it is so
#endif], [AC_DEFINE([PREPROCESSES], [1], [Text that is not C is preprocessed.])])
AC_OUTPUT
