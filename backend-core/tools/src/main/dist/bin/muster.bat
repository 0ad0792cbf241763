@echo off
rem Starts Muster. JAVA_HOME chooses the Java, and JAVA_OPTS gives it options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
set "TUNING="
if "%~1"=="node" set "TUNING=-XX:+ExitOnOutOfMemoryError"
"%JAVA%" %TUNING% %JAVA_OPTS% -jar "%~dp0..\lib\muster.jar" %*
